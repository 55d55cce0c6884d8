-- NAME_CONST gives its column the name in its first argument.
SELECT a, `7` FROM (SELECT NAME_CONST('a', 1), NAME_CONST(7, 'x')) t;
-- => 1 | x
