"""The process that runs students' code. It is started as a top-level package, so its imports are relative."""
