package term

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
)

// IdentityName is the object that makes a place a store.
const IdentityName = "layersql"

const identityKind coding.Kind = "LSID"

var (
	// ErrEmpty reports a place that holds nothing, and could become a store.
	ErrEmpty = errors.New("it is empty")
	// ErrForeign reports a place that holds something other than a store.
	ErrForeign = errors.New("it is not a layersql store")
)

// StoreID is a random number that tells one store from another.
type StoreID uint64

func (id StoreID) String() string { return fmt.Sprintf("%016x", uint64(id)) }

// Identity is what is fixed when a store is made.
type Identity struct {
	Manual bool
	// First is 1, except in a backup, whose terms go on from its source's.
	First Term
	// ID is, in a store that began in format version 1, the token of its first claim,
	// or zero until it has one. So all nodes that upgrade it write the same bytes.
	ID StoreID
	// Created is zero in such a store.
	Created time.Time
	// Outdated means that the store is still in format version 1.
	Outdated bool
}

// ReadIdentity returns a store's identity, ErrEmpty or ErrForeign.
func ReadIdentity(ctx context.Context, s store.Store) (Identity, error) {
	id, found, err := getIdentity(ctx, s)
	if found || err != nil {
		return id, err
	}
	objects, err := s.ListRange(ctx, store.Range{Limit: 1})
	if err != nil {
		return id, err
	}
	if len(objects) == 0 {
		return id, ErrEmpty
	}
	// Another node may have made the store since the first look.
	if id, found, err = getIdentity(ctx, s); found || err != nil {
		return id, err
	}
	claims, err := s.ListRange(ctx, store.Range{Prefix: ClaimFolder, Limit: 1})
	if err != nil {
		return id, err
	}
	for _, o := range claims {
		if _, ok := Of(ClaimFolder, o.Name); ok {
			return id, &coding.DamageError{Object: IdentityName, Reason: "it is missing, as in a backup or branch that did not finish"}
		}
	}
	return id, fmt.Errorf("%w, and holds %s", ErrForeign, objects[0].Name)
}

// CurrentID returns the id of the store that is in the place now. It is cheap
// enough to ask before each write to a file.
func CurrentID(ctx context.Context, s store.Store) (StoreID, error) {
	var source getter = s
	if files, ok := s.(store.FileSystem); ok {
		source = peeker{files}
	}
	id, found, err := getIdentity(ctx, source)
	if !found && err == nil {
		err = errors.New("the store is no longer there: put it back")
	}
	return id.ID, err
}

func getIdentity(ctx context.Context, s getter) (id Identity, found bool, err error) {
	found, err = get(ctx, s, IdentityName, identityKind, func(r *coding.Reader) {
		id = Identity{Manual: r.Bool(), First: Term(r.Uint()), Outdated: r.Version() == coding.FirstVersion}
		if !id.Outdated {
			id.ID, id.Created = StoreID(r.Uint()), r.Time()
		}
		if id.First == 0 {
			r.Fail(errors.New("it names no first term"))
		}
	})
	if err == nil && id.Outdated {
		var first Claim
		first, _, err = getClaim(ctx, s, id.First)
		id.ID = StoreID(first.Token)
	}
	return id, found, err
}

func (id Identity) encode() []byte {
	return coding.Wrap(IdentityName, identityKind, func(w *coding.Writer) {
		w.Bool(id.Manual)
		w.Uint(uint64(id.First))
		w.Uint(uint64(id.ID))
		w.Time(id.Created)
	})
}

// CreateIdentity makes a place a store. It returns store.ErrExists if it is one.
func CreateIdentity(ctx context.Context, s store.Store, id Identity) error {
	return s.Create(ctx, IdentityName, id.encode())
}

// Upgrade moves a store that has a claim to this release's format, which earlier
// releases refuse. Its other objects stay as they are.
func Upgrade(ctx context.Context, s store.Store) error {
	id, err := ReadIdentity(ctx, s)
	if err != nil || !id.Outdated {
		return err
	}
	if err := s.Put(ctx, IdentityName, id.encode()); err != nil {
		return err
	}
	_, err = s.Get(ctx, IdentityName) // This makes the name durable.
	return err
}

type getter interface {
	Get(ctx context.Context, name string) ([]byte, error)
}

type peeker struct{ files store.FileSystem }

func (p peeker) Get(ctx context.Context, name string) ([]byte, error) { return p.files.Peek(ctx, name) }

func get(ctx context.Context, s getter, name string, kind coding.Kind, read func(*coding.Reader)) (found bool, err error) {
	data, err := s.Get(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, coding.Unwrap(name, kind, data, read)
}
