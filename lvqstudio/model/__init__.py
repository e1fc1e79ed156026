"""Photo or row in, class out, and the model file."""
