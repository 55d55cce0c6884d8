package codec

import "time"

// Database is a database's definition.
type Database struct {
	Collation string `json:"collation"`
}

// Attachments is what belongs to a table without being part of its definition.
type Attachments struct {
	Triggers []Trigger `json:"triggers,omitempty"` // in order of creation
}

// Trigger is a trigger's definition.
type Trigger struct {
	Name      string    `json:"name"`
	Statement Text      `json:"statement"`
	SQLMode   string    `json:"sql_mode"`
	Created   time.Time `json:"created"`
}

// View is a view's definition.
type View struct {
	Query     Text   `json:"query"`
	Statement Text   `json:"statement"`
	SQLMode   string `json:"sql_mode"`
}

// Procedure is the definition of a stored procedure or function.
type Procedure struct {
	Statement Text      `json:"statement"`
	SQLMode   string    `json:"sql_mode"`
	Created   time.Time `json:"created"`
	Modified  time.Time `json:"modified"`
}

// The statuses of an event.
const (
	Enabled           = "ENABLE"
	Disabled          = "DISABLE"
	DisabledOnReplica = "DISABLE ON SLAVE"
)

// Event is an event's definition, and when it last ran.
type Event struct {
	Body     Text      `json:"body"`
	Definer  string    `json:"definer"`
	Status   string    `json:"status"`
	SQLMode  string    `json:"sql_mode"`
	TimeZone string    `json:"time_zone"`
	Comment  Text      `json:"comment,omitempty"`
	Preserve bool      `json:"preserve,omitempty"`
	At       time.Time `json:"at,omitzero"`
	Every    string    `json:"every,omitempty"`
	Starts   time.Time `json:"starts,omitzero"`
	Ends     time.Time `json:"ends,omitzero"`
	Created  time.Time `json:"created"`
	Altered  time.Time `json:"altered"`
	Executed time.Time `json:"executed,omitzero"`
}
