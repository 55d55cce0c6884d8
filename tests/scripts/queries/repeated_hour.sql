-- DEFAULT CURRENT_TIMESTAMP stores the true instant, even in the hour that the zone repeats.
-- MySQL needs its time zone tables loaded for this.
SET time_zone = 'Europe/Vienna', timestamp = 1698543000;
CREATE TABLE audit (id INT PRIMARY KEY, at TIMESTAMP DEFAULT CURRENT_TIMESTAMP);
INSERT INTO audit (id) VALUES (1);
SELECT UNIX_TIMESTAMP(at) FROM audit;
-- => 1698543000

-- So does ON UPDATE, and the two passes sort as instants.
ALTER TABLE audit ADD COLUMN n INT, ADD COLUMN changed TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP;
SET timestamp = 1698539400;
INSERT INTO audit (id) VALUES (2);
SET timestamp = 1698543001;
UPDATE audit SET n = 1;
SELECT id, at, UNIX_TIMESTAMP(at), UNIX_TIMESTAMP(changed) FROM audit ORDER BY id;
-- => 1 | 2023-10-29 02:30:00 | 1698543000 | 1698543001
-- => 2 | 2023-10-29 02:30:00 | 1698539400 | 1698543001
SET time_zone = '+00:00';
SELECT id, at FROM audit ORDER BY at, id;
-- => 2 | 2023-10-29 00:30:00
-- => 1 | 2023-10-29 01:30:00
