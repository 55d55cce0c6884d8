-- WHERE EXISTS with an OR of two correlated equalities keeps each outer row once, however many inner rows match it.
CREATE TABLE person (id INT PRIMARY KEY, name VARCHAR(20), calls INT NOT NULL DEFAULT 0);
CREATE TABLE letter (id INT PRIMARY KEY, sender INT, reader INT);
INSERT INTO person (id, name) VALUES (1, 'ann'), (2, 'ben'), (3, 'cy'), (4, 'di');
INSERT INTO letter VALUES (1, 1, 2), (2, 2, 1);
SELECT name FROM person WHERE EXISTS (SELECT 1 FROM letter WHERE sender = person.id OR reader = person.id) ORDER BY name;
-- => ann
-- => ben
SELECT COUNT(*) FROM person WHERE EXISTS (SELECT 1 FROM letter WHERE sender = person.id OR reader = person.id);
-- => 2
UPDATE person SET calls = calls + 1 WHERE EXISTS (SELECT 1 FROM letter WHERE sender = person.id OR reader = person.id);
SELECT name, calls FROM person ORDER BY id;
-- => ann | 1
-- => ben | 1
-- => cy | 0
-- => di | 0

-- No subquery test repeats a row: not IN, not one under OR, not one that joins, and not in a write.
INSERT INTO letter VALUES (3, 1, 2), (4, 1, NULL), (5, 3, 3);
SELECT id FROM person WHERE id IN (SELECT sender FROM letter) ORDER BY id;
-- => 1
-- => 2
-- => 3
SELECT id FROM person WHERE id = 4 OR EXISTS (SELECT 1 FROM letter WHERE reader = person.id) ORDER BY id;
-- => 1
-- => 2
-- => 3
-- => 4
SELECT id FROM person p WHERE p.id IN (SELECT reader FROM letter WHERE id > 2) OR p.id IN (SELECT sender FROM letter WHERE reader IS NULL) ORDER BY id;
-- => 1
-- => 2
-- => 3
SELECT id FROM person p WHERE EXISTS (SELECT 1 FROM letter a JOIN letter b ON a.sender = b.sender WHERE a.sender <= p.id) ORDER BY id;
-- => 1
-- => 2
-- => 3
-- => 4
SELECT id FROM person p WHERE NOT EXISTS (SELECT 1 FROM letter WHERE sender = p.id OR reader = p.id);
-- => 4
INSERT INTO letter SELECT id + 10, id, id FROM person p WHERE EXISTS (SELECT 1 FROM letter WHERE sender = p.id OR reader = p.id);
SELECT ROW_COUNT();
-- => 3
-- Outer rows that are equal all stay.
SELECT sender FROM (SELECT sender FROM letter WHERE id < 10) l WHERE sender IN (SELECT reader FROM letter) ORDER BY 1;
-- => 1
-- => 1
-- => 1
-- => 2
-- => 3
-- NOT IN is unknown beside a NULL, and true of no rows even for a NULL.
SELECT COUNT(*) FROM person WHERE id NOT IN (SELECT reader FROM letter);
-- => 0
SELECT id FROM person WHERE id NOT IN (SELECT reader FROM letter WHERE reader IS NOT NULL);
-- => 4
SELECT id, id IN (SELECT reader FROM letter), NULL NOT IN (SELECT reader FROM letter WHERE sender = person.id) FROM person ORDER BY id;
-- => 1 | 1 | NULL
-- => 2 | 1 | NULL
-- => 3 | 1 | NULL
-- => 4 | NULL | 1
SELECT id, (id, 2) NOT IN (SELECT sender, reader FROM letter WHERE id IN (2, 4)) FROM person ORDER BY id;
-- => 1 | NULL
-- => 2 | 1
-- => 3 | 1
-- => 4 | 1
-- An aggregate without GROUP BY always has a row, and LIMIT 0 never has one.
SELECT COUNT(*) FROM person p WHERE EXISTS (SELECT MAX(id) FROM letter WHERE sender = p.id);
-- => 4
SELECT COUNT(*) FROM person p WHERE EXISTS (SELECT 1 FROM letter WHERE sender = p.id LIMIT 0);
-- => 0
SELECT id FROM person p WHERE EXISTS (SELECT 1 FROM letter WHERE sender = p.id LIMIT 1 OFFSET 2);
-- => 1
