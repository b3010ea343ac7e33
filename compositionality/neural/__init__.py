"""The pretrained encoders, on onnxruntime."""
