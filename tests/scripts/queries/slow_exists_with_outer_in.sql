-- A correlated EXISTS is looked up by key even when it holds an IN (SELECT ...) on an outer column: milliseconds, not seconds.
CREATE TABLE task (id INT PRIMARY KEY, kind INT);
CREATE TABLE extra (id INT PRIMARY KEY, task_id INT, field INT, val VARCHAR(20), KEY (task_id));
CREATE TABLE allowed (kind INT, field INT, UNIQUE KEY (field, kind));
INSERT INTO task WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 900) SELECT n, n % 3 FROM r;
INSERT INTO extra SELECT id * 2, id, 1, CONCAT('v', id % 6) FROM task UNION ALL SELECT id * 2 + 1, id, 2, 'x' FROM task;
INSERT INTO allowed VALUES (0, 1), (1, 1), (2, 1);
SET max_execution_time = 500;
SELECT COUNT(*) FROM task WHERE EXISTS (SELECT t.id FROM task t LEFT JOIN extra e ON e.task_id = t.id AND e.field = 1 WHERE task.id = t.id AND e.val IN ('v1') AND task.kind IN (SELECT kind FROM allowed WHERE field = 1));
-- => 150

-- So are its negation, one under OR, one in the select list, and a scalar subquery.
SELECT COUNT(*) FROM task WHERE NOT EXISTS (SELECT 1 FROM task t JOIN extra e ON e.task_id = t.id WHERE task.id = t.id AND e.val = 'v1' AND task.kind IN (SELECT kind FROM allowed));
-- => 750
SELECT COUNT(*) FROM task WHERE kind = 2 OR EXISTS (SELECT 1 FROM extra e JOIN extra f ON f.task_id = e.task_id WHERE e.task_id = task.id AND f.val = 'v3');
-- => 450
SELECT SUM(id IN (SELECT e.task_id FROM extra e JOIN task t ON t.id = e.task_id WHERE e.val = 'v2' AND t.kind = task.kind)) FROM task WHERE id < 100;
-- => 17
SELECT SUM((SELECT COUNT(*) FROM extra e JOIN allowed a ON a.field = e.field WHERE e.task_id = task.id AND a.kind = task.kind)) FROM task;
-- => 900
