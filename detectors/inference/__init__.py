"""The one place that downloads, prepares, batches and runs transformer models."""
