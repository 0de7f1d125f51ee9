"""Results as plain sentences, shared by the pages, the command line and the brief."""
