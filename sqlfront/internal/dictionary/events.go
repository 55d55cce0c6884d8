package dictionary

import (
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var eventStatuses = map[string]string{codec.Enabled: "ENABLED", codec.Disabled: "DISABLED", codec.DisabledOnReplica: "REPLICA_SIDE_DISABLED"}

var eventsTable = perDatabase(slices.Concat(columns{
	identifier("EVENT_CATALOG"), identifier("EVENT_SCHEMA"), identifier("EVENT_NAME"), definerColumn, identifier("TIME_ZONE"),
	varchar("EVENT_BODY", 3), longText("EVENT_DEFINITION"), varchar("EVENT_TYPE", 9), optional(datetime("EXECUTE_AT")),
	optional(varchar("INTERVAL_VALUE", 256)), optional(varchar("INTERVAL_FIELD", 18)), modeColumn,
	optional(datetime("STARTS")), optional(datetime("ENDS")), varchar("STATUS", 21), varchar("ON_COMPLETION", 12),
	timestamp("CREATED", 0), timestamp("LAST_ALTERED", 0), optional(datetime("LAST_EXECUTED")), varchar("EVENT_COMMENT", 2048),
	ordinal("ORIGINATOR"),
}, inContext), func(s *Source, database string, _ filter) (rows []row, _ error) {
	if !s.Rights.Has(accounts.Object{Database: database}, sql.PrivilegeType_Event) {
		return nil, nil
	}
	events, err := objects.Events.All(s.Catalog, database)
	if err != nil {
		return nil, err
	}
	context, err := s.context(database)
	for _, named := range events {
		e := named.Definition
		quantity, unit := objects.SplitInterval(e.Every)
		rows = append(rows, append(row{
			catalog, text(database), text(named.Name), definerText(accounts.ParseDefiner(e.Definer)), text(e.TimeZone),
			text("SQL"), text(e.Body), either(e.At.IsZero(), "RECURRING", "ONE TIME"), eventTime(e, e.At),
			textOrNull(quantity), textOrNull(unit), text(e.SQLMode),
			eventTime(e, e.Starts), eventTime(e, e.Ends), text(eventStatuses[e.Status]), text(completionOf(e)),
			instant(e.Created, 0), instant(e.Altered, 0), eventTime(e, e.Executed), text(e.Comment), unsigned(serverID),
		}, context...))
	}
	return rows, err
})

// serverID is the default of server_id, which every node has.
const serverID = 1

func completionOf(e *codec.Event) string {
	if e.Preserve {
		return "PRESERVE"
	}
	return "NOT PRESERVE"
}

// eventTime returns a time by the clock of the event's own zone, or NULL if it is zero.
func eventTime(e *codec.Event, t time.Time) value.Value {
	if t.IsZero() {
		return null
	}
	zone, _ := value.ParseZone(e.TimeZone) // One that this machine lacks reads as UTC.
	return zone.Civil(value.InstantOf(t)).Truncate(0).Value()
}

func createEvent(name string, e *codec.Event) string {
	quoted := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return "'" + string(eventTime(e, t).Civil().Append(nil, 0)) + "'"
	}
	w := words{"CREATE DEFINER=" + accounts.ParseDefiner(e.Definer).Quoted(), "EVENT", syntax.QuoteName(name), "ON SCHEDULE"}
	w.addIf(!e.At.IsZero(), "AT", quoted(e.At))
	w.addIf(e.At.IsZero(), "EVERY", e.Every, "STARTS", quoted(e.Starts))
	w.addIf(!e.Ends.IsZero(), "ENDS", quoted(e.Ends))
	w = append(w, "ON COMPLETION", completionOf(e), e.Status)
	w.addIf(e.Comment != "", "COMMENT", syntax.QuoteText(string(e.Comment)))
	return append(w, "DO", string(e.Body)).String()
}
