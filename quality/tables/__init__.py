"""The sources as tables that SQL can calculate on."""
