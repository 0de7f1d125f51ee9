"""The method: files → posts → scores → period sums → index → trend, forecast, validation."""
