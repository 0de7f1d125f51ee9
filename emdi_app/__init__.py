"""Charts, controls, translations, the brief and the command line."""
