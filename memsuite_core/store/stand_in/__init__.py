"""The stand-in model: an OpenAI-compatible endpoint on loopback, with no model behind it."""
