"""Every place in a store, whatever its layout names, and which writes each came with."""
