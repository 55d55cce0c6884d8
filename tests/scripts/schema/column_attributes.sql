-- A geometry column keeps to its reference system.
CREATE TABLE place (at POINT SRID 4326);
INSERT INTO place VALUES (POINT(1, 2));
-- !! 3643
INSERT INTO place VALUES (ST_SRID(POINT(1, 2), 4326));
ALTER TABLE place MODIFY at POINT SRID 0;
-- !! 3643
CREATE TABLE nowhere (at POINT SRID 1);
-- !! 3548
SELECT srs_id FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'place';
-- => 4326

-- Members may be given as bytes.
CREATE TABLE coded (e ENUM(0x61, b'1100010', X'C3A6'), b ENUM('a', 'A') BYTE);
INSERT INTO coded VALUES (3, 'A');
SELECT e, b + 0 FROM coded;
-- => æ | 2

-- A view shows the defaults of its table.
CREATE TABLE item (id INT, n INT DEFAULT 100);
CREATE VIEW counted AS SELECT n FROM item;
SHOW COLUMNS FROM counted;
-- => n | int | YES |  | 100 | 

-- Without strict mode, a key that is too long keeps a prefix, unless it is unique.
CREATE TABLE wide (s VARCHAR(1000), KEY (s));
-- !! 1071
SET sql_mode = '';
CREATE TABLE wide (s VARCHAR(1000), UNIQUE (s));
-- !! 1071
CREATE TABLE wide (s VARCHAR(1000), KEY (s));
SELECT sub_part FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 'wide';
-- => 768
