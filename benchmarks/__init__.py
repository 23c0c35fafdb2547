"""Quality and speed, measured beside baselines."""
