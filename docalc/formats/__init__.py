"""Files and other tools' objects. Each is read into a `Contents`, and written from one."""
