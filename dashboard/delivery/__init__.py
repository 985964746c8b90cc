"""The morning as it is sent to its reader: a few lines for any service, or a whole mail."""
