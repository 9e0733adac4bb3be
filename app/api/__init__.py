"""The Python interface: `Workspace`, made of one class of methods for each subject."""
