-- A database of schema version 1. Every later release must open it: never edit this file.
PRAGMA application_id = 1398033227;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE reports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  received_at TEXT NOT NULL,
  install_id TEXT NOT NULL,
  generation INTEGER NOT NULL,
  request_type TEXT NOT NULL,
  user_agent TEXT NOT NULL,
  body BLOB NOT NULL
);
INSERT INTO reports VALUES(1,'2026-01-02T03:04:05.678Z','inlfake00000000000000g1aws',1,'Create','libstack/0.10.0',CAST('{"request_type":"Create","phone_home_type":"aws"}' AS BLOB));
INSERT INTO reports VALUES(2,'2026-01-02T03:05:00.000Z','inlfake00000000000000g2gcp',2,'Update','libstack/0.10.0',CAST('{"request_type":"Update","phone_home_type":"gcp","inputs":{"domain":"moved.invalid"}}' AS BLOB));
INSERT INTO reports VALUES(3,'2026-01-02T03:06:00.000Z','inlfake00000000000000g2gcp',2,'Delete','',CAST('{"request_type":"Delete","phone_home_type":"gcp"}' AS BLOB));
CREATE TABLE inputs (
  install_id TEXT NOT NULL,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (install_id, name)
);
INSERT INTO inputs VALUES('inlfake00000000000000g2gcp','domain','moved.invalid');
COMMIT;
