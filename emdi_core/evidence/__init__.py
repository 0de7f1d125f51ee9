"""Why a period reads as it does: its posts and its words."""
