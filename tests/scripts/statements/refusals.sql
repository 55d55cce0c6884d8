-- What is missing is named.
CREATE TABLE post (id INT PRIMARY KEY, body TEXT, FULLTEXT (body));
SELECT * FROM absent;
-- !! 1146 'test.absent'
INSERT INTO layersql.absent VALUES (1);
-- !! 1146 'layersql.absent'
ANALYZE TABLE post UPDATE HISTOGRAM ON id;
-- !! 1235 histograms
SELECT ST_Buffer(POINT(0, 0), 1);
-- !! 1235 st_buffer
