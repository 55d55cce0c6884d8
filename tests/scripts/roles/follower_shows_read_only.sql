-- Proxies and drivers find the writer by these.
-- @start a
SELECT @@read_only, @@global.super_read_only;
-- => 0 | 0
-- @start b --role follower
SELECT @@read_only, @@global.super_read_only;
-- => 1 | 1
SHOW GLOBAL VARIABLES LIKE 'read_only';
-- => read_only | ON
CALL layer_step_up();
SELECT @@read_only, @@global.super_read_only;
-- => 0 | 0
