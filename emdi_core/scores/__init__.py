"""Posts to scores: sentiment, the materials mentioned, and stated need."""
