"""The peers that the project has written, or drives, itself."""
