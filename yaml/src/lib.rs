//! Reads YAML and JSON as kubectl does, keeping positions.
