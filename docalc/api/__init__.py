"""The methods of `Model`, one class for each topic. They turn Python's values into a typed call."""
