"""The HTTP service: middleware, queues and routes around one `Scorer`."""
