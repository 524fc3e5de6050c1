"""Where the steps run: in containers, or on the runner."""
