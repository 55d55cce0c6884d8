package layered

import (
	"errors"
	"iter"
	"slices"

	"github.com/layersql/layersql/layered/internal/pack"
	"github.com/layersql/layersql/layered/internal/page"
)

// A place is an entry of a page, and the direction in which a scan leaves it.
// The zero value is the place of a root, or of a lookup that is no scan.
type place struct {
	page    *page.Page
	index   int
	reverse bool
	limit   []byte      // the bound that the scan moves towards; nil if open
	next    *page.Child // the page after this one, if it is worth fetching early
}

// upcoming lists the records that a scan from here would read next.
func (p place) upcoming(c *Cache) iter.Seq[pack.Ref] {
	return func(yield func(pack.Ref) bool) {
		if !p.listRest(c, yield) || p.next == nil {
			return
		}
		if e := c.peek(p.next.Newest()); e != nil {
			first := place{page: &e.page, reverse: p.reverse, limit: p.limit}
			if p.reverse {
				first.index = e.page.Len() - 1
			}
			first.listRest(c, yield)
		}
	}
}

// listRest reports whether it came to the end of the page.
func (p place) listRest(c *Cache, yield func(pack.Ref) bool) bool {
	for i := p.index; 0 <= i && i < p.page.Len(); i += direction(p.reverse) {
		var refs []pack.Ref
		if p.page.Level() == 0 {
			if e := p.page.Entry(i); e.Kind == page.OutOfLine {
				refs = e.Large().Chunks
			}
		} else if i != p.index && pastLimit(p.page.Key(max(i, i-direction(p.reverse))), p.limit, p.reverse) {
			return false
		} else if child := p.page.Child(i); i == p.index || c.peek(child.Newest()) == nil {
			refs = child.Chain
		}
		for _, ref := range refs {
			if !yield(ref) {
				return false
			}
		}
	}
	return true
}

func direction(reverse bool) int {
	if reverse {
		return -1
	}
	return 1
}

// A loader gets pages and large values for one lookup or scan, from the cache
// where it can.
type loader struct {
	cache *Cache
	ahead pack.ReadAhead
	reads int         // of leaves and large values
	early *page.Child // the last interior page that was fetched early
	// cachedOnly makes it return errNotCached in place of reading a page.
	cachedOnly bool
}

var errNotCached = errors.New("the page is not in the cache")

// longScan is the number of reads past which a scan's pages go on probation.
const longScan = 8

// keep offers the cache what has just been read at a place.
func (l *loader) keep(e *cached, at place) {
	if at.page != nil {
		l.reads++
	}
	passing := at.page != nil && l.reads > longScan
	l.cache.insert(e, passing)
	if passing && at.next != nil && at.next != l.early {
		l.early = at.next
		next, cache := &missing{child: at.next, level: at.page.Level()}, l.cache
		go func() { _ = cache.fetch(next) }() // The scan meets any error when it gets there.
	}
}

// page returns a child, which is at the given level and place.
func (l *loader) page(child *page.Child, level int, at place) (*page.Page, error) {
	ref := child.Newest()
	e := l.cache.find(ref)
	if level > 0 {
		at = place{} // interior pages lie far apart
	} else {
		l.cache.countLookup(e != nil)
	}
	if e != nil && e.page.Level() == level {
		if level == 0 {
			l.ahead.Skip()
		}
		return &e.page, nil
	}
	if l.cachedOnly {
		return nil, errNotCached
	}
	p, err := l.readChain(child.Chain, level, at, page.Apply)
	if err != nil {
		return nil, err
	}
	e = &cached{ref: ref, page: p}
	l.keep(e, at)
	return &e.page, nil
}

// readChain reads records past the cache, and combines them from first to last.
func (l *loader) readChain(chain []pack.Ref, level int, at place, combine func(older, newer *page.Page) (page.Page, error)) (page.Page, error) {
	var result page.Page
	eager := l.eagerFor(chain, at)
	for i, ref := range chain {
		body, err := l.readFirst(chain[i:], at, eager)
		if err != nil {
			return page.Page{}, err
		}
		p, err := page.Decode(body)
		if err == nil && p.Level() != level {
			return page.Page{}, ref.Damaged("the page is at the wrong level")
		}
		if err == nil && i > 0 {
			p, err = combine(&result, &p)
		}
		if err != nil {
			return page.Page{}, ref.Damaged(err.Error())
		}
		result = p
	}
	return result, nil
}

// eagerFor returns a read-ahead of their own for the records of one page or value,
// if they should be fetched side by side and no scan's will do that. Otherwise it returns nil.
func (l *loader) eagerFor(refs []pack.Ref, at place) *pack.ReadAhead {
	if len(refs) == 1 || l.cache.parallel == 1 || at.page != nil && l.reads > 0 {
		return nil
	}
	return pack.Eager()
}

// readFirst reads the first of some records, of which the rest come next.
func (l *loader) readFirst(refs []pack.Ref, at place, eager *pack.ReadAhead) ([]byte, error) {
	if eager != nil {
		return eager.Read(l.cache.src, refs[0], slices.Values(refs))
	}
	return l.read(refs[0], at)
}

func (l *loader) read(ref pack.Ref, at place) ([]byte, error) {
	if at.page == nil {
		return pack.Read(l.cache.src, ref)
	}
	return l.ahead.Read(l.cache.src, ref, at.upcoming(l.cache))
}

// large returns an out-of-line value. Only one of a single chunk is cached.
func (l *loader) large(address page.Large, at place) ([]byte, error) {
	first := address.Chunks[0]
	e := l.cache.find(first)
	l.cache.countLookup(e != nil)
	if e != nil {
		l.ahead.Skip()
		return e.value[:len(e.value):len(e.value)], nil
	}
	eager := l.eagerFor(address.Chunks, place{})
	value, err := l.readFirst(address.Chunks, at, eager)
	if err != nil {
		return nil, err
	}
	// No chunk is longer than the first, which bounds what a bad length can claim.
	if len(address.Chunks) > 1 && address.Length/len(address.Chunks) <= len(value) {
		value = append(make([]byte, 0, address.Length), value...)
	}
	for i := 1; i < len(address.Chunks); i++ {
		chunk, err := l.readFirst(address.Chunks[i:], place{}, eager)
		if err != nil {
			return nil, err
		}
		value = append(value, chunk...)
	}
	if len(value) != address.Length {
		return nil, first.Damaged("the value has the wrong length")
	}
	if len(address.Chunks) == 1 {
		l.keep(&cached{ref: first, value: value}, at)
	}
	return value[:len(value):len(value)], nil
}
