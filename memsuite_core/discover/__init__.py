"""Works out a target file from an adapter, by watching what its store writes."""
