"""Commands that rebuild `detectors/weights/`, one a model."""
