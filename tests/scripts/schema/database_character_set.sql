SHOW CHARACTER SET LIKE 'latin1';
-- => latin1 | cp1252 West European | latin1_swedish_ci | 1

-- USE forgets what the session has said of the database's character set.
CREATE DATABASE western CHARACTER SET latin1;
SET character_set_database = ascii;
SELECT @@character_set_database, @@collation_database;
-- => ascii | ascii_general_ci
USE western;
SELECT @@character_set_database, @@collation_database;
-- => latin1 | latin1_swedish_ci
