"""Records what an unedited program sends to its model, through a proxy on loopback."""
