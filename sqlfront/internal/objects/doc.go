// Package objects stores the views, procedures, events and triggers of a
// database, and knows which tables refer to which.
//
// Views, procedures and events are entries of the engine's catalog, and go with
// their database. Triggers are attachments of their table, and go with it. A
// foreign key is part of the child's definition alone; [Links] is the way back.
package objects
