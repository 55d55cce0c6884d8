-- A cascade that meets a protected row is undone whole.
-- MySQL 9.6 deletes both roots and all limbs, and leaves an orphan in nest.
CREATE TABLE root (id INT PRIMARY KEY);
CREATE TABLE limb (id INT PRIMARY KEY, root_id INT, FOREIGN KEY (root_id) REFERENCES root (id) ON DELETE CASCADE);
CREATE TABLE nest (limb_id INT, FOREIGN KEY (limb_id) REFERENCES limb (id));
INSERT INTO root VALUES (1), (2);
INSERT INTO limb VALUES (10, 1), (11, 1), (20, 2);
INSERT INTO nest VALUES (11);
DELETE IGNORE FROM root;
SELECT id, root_id FROM limb ORDER BY id;
-- => 10 | 1
-- => 11 | 1
SELECT id FROM root;
-- => 1
