"""Climate error and the distribution of a zone's mean index. Arrays in, arrays out."""
