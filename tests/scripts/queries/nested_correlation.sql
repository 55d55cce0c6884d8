-- A reference to the outer row holds through any number of derived tables inside a subquery.
CREATE TABLE tenant (id INT PRIMARY KEY, owed INT);
CREATE TABLE invoice (id INT PRIMARY KEY, tenant_id INT, cents INT, KEY (tenant_id));
INSERT INTO tenant (id) VALUES (1), (2), (3);
INSERT INTO invoice VALUES (11, 1, 100), (12, 1, 300), (13, 1, 200), (14, 2, 7);
SELECT t.id, (SELECT SUM(cents) FROM (SELECT cents FROM (SELECT * FROM invoice i WHERE i.tenant_id = t.id) own) slim) FROM tenant t ORDER BY t.id;
-- => 1 | 600
-- => 2 | 7
-- => 3 | NULL
SELECT t.id, (SELECT COALESCE(JSON_ARRAYAGG(doc), JSON_ARRAY()) FROM (SELECT doc FROM (SELECT JSON_OBJECT('id', own.id) AS doc, own.cents FROM (SELECT i.* FROM invoice i WHERE t.id = i.tenant_id) own) built ORDER BY cents DESC LIMIT 1) page) FROM tenant t ORDER BY t.id;
-- => 1 | [{"id": 12}]
-- => 2 | [{"id": 14}]
-- => 3 | []
SELECT (SELECT MAX(cents) FROM (SELECT cents FROM (SELECT * FROM invoice i WHERE i.tenant_id = t.id) own) slim) FROM tenant t WHERE t.id = 2;
-- => 7
UPDATE tenant t SET owed = (SELECT SUM(cents) FROM (SELECT cents FROM (SELECT * FROM invoice i WHERE i.tenant_id = t.id) own ORDER BY cents DESC LIMIT 2) top);
SELECT id, owed FROM tenant ORDER BY id;
-- => 1 | 500
-- => 2 | 7
-- => 3 | NULL

-- It holds through subqueries, unions, common table expressions, joins, groups and windows.
SELECT id FROM tenant t WHERE EXISTS (SELECT 1 FROM invoice a WHERE a.cents > 250 AND EXISTS (SELECT 1 FROM invoice b WHERE b.id = a.id AND b.tenant_id IN (SELECT t.id)));
-- => 1
SELECT id, (SELECT COUNT(*) FROM (SELECT cents FROM invoice WHERE tenant_id = t.id UNION SELECT t.id * 100) u) FROM tenant t ORDER BY id;
-- => 1 | 3
-- => 2 | 2
-- => 3 | 1
SELECT id, (WITH own AS (SELECT cents FROM invoice WHERE tenant_id = t.id) SELECT COUNT(*) FROM own a, own b) FROM tenant t ORDER BY id;
-- => 1 | 9
-- => 2 | 1
-- => 3 | 0
SELECT id, (WITH RECURSIVE r (n) AS (SELECT t.id UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT SUM(n) FROM r) FROM tenant t ORDER BY id;
-- => 1 | 6
-- => 2 | 5
-- => 3 | 3
SELECT id, (SELECT COUNT(b.id) FROM invoice a LEFT JOIN invoice b ON b.id = a.id AND b.tenant_id = t.id) FROM tenant t ORDER BY id;
-- => 1 | 3
-- => 2 | 1
-- => 3 | 0
SELECT id, (SELECT MAX(place) FROM (SELECT RANK() OVER (ORDER BY cents) AS place FROM invoice WHERE tenant_id = t.id) w) FROM tenant t ORDER BY id;
-- => 1 | 3
-- => 2 | 1
-- => 3 | NULL
SELECT t.id, l.n FROM tenant t, LATERAL (SELECT COUNT(*) AS n FROM (SELECT * FROM (SELECT id FROM invoice WHERE tenant_id = t.id) a) b) l ORDER BY 1;
-- => 1 | 3
-- => 2 | 1
-- => 3 | 0
-- The nearest table with the name is meant, and a derived table sees its neighbours only if it is LATERAL.
SELECT id, (SELECT MAX(id) FROM (SELECT t.id FROM invoice t) inside) FROM tenant t ORDER BY id LIMIT 1;
-- => 1 | 14
SELECT * FROM tenant t, (SELECT t.id) beside;
-- !! 1109
-- A DELETE removes only the rows that match.
DELETE FROM tenant t WHERE NOT EXISTS (SELECT 1 FROM (SELECT * FROM (SELECT * FROM invoice WHERE tenant_id = t.id) a) b);
SELECT id FROM tenant ORDER BY id;
-- => 1
-- => 2

-- An aggregate of an outer column belongs to the outer query, also where a derived table has computed that column by one.
CREATE TABLE sale (id INT, shop INT);
INSERT INTO sale VALUES (1, 1), (2, 2), (3, 2);
SELECT (SELECT COUNT(*) FROM sale WHERE id < MAX(s.total)) FROM (SELECT SUM(id) AS total FROM sale GROUP BY shop) s;
-- => 3
SELECT (SELECT MAX(s.total) FROM sale LIMIT 1) FROM (SELECT SUM(id) AS total FROM sale GROUP BY shop) s;
-- => 5
