"""Whether a store survives a crash, a full disk and a text that it cannot take."""
