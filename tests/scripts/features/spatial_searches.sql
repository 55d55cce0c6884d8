-- A spatial index finds the rows of a relation, with a constant or with another table's geometry.
CREATE TABLE place (id INT PRIMARY KEY, at GEOMETRY NOT NULL SRID 0, SPATIAL KEY (at));
INSERT INTO place VALUES (1, POINT(1, 1)), (2, POINT(0, 1)), (3, POINT(5, 5)), (4, ST_MakeEnvelope(POINT(0, 0), POINT(2, 2)));
SELECT id FROM place FORCE INDEX (at) WHERE MBRContains(ST_MakeEnvelope(POINT(0, 0), POINT(3, 3)), at) ORDER BY id;
-- => 1
-- => 4
SELECT id FROM place FORCE INDEX (at) WHERE ST_Intersects(at, POINT(1, 1)) = 1 ORDER BY id;
-- => 1
-- => 4
SELECT id FROM place WHERE ST_Intersects(at, POINT(1, 1)) = 0 ORDER BY id;
-- => 2
-- => 3
SELECT b.id FROM place a JOIN place b FORCE INDEX (at) ON MBRTouches(a.at, b.at) WHERE a.id = 4;
-- => 2
SELECT id FROM place WHERE MBRIntersects(at, NULL);
-- => (no rows)
