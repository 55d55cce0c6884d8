package expr

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

var in = &Function{Name: "in", op: OpIn, Bind: bindIn, Spell: func(args []string) string {
	return "(" + args[0] + " in (" + strings.Join(args[1:], ",") + "))"
}}

// In builds subject IN (list), which answers as the same comparisons joined by OR would.
func (b *Builder) In(subject *Expr, list ...*Expr) (*Expr, error) {
	if len(list) == 1 {
		return b.Compare(OpEqual, subject, list[0])
	}
	args := append(make([]*Expr, 0, len(list)+1), subject)
	for _, item := range list {
		args = append(args, b.against(item, subject))
	}
	return b.Apply(in, args...)
}

// candidates are the items of a list that meet the subject in one domain.
type candidates struct {
	domain  value.Domain
	subject conversion // or nil
	steady  []*Expr    // as they were written
	varying []*Expr    // in the domain
	// sorted returns the values of the steady ones, in the domain and in its order.
	sorted func(env *Env) ([]value.Value, error)
}

func bindIn(b *Builder, args []*Expr) (*Expr, error) {
	groups, err := b.groupByDomain(args)
	if err != nil {
		return nil, err
	}
	from := args[0].Type
	return condition(args, Strict1(args[0], func(env *Env, subject value.Value) (value.Value, error) {
		result := value.Bool(false)
		for _, group := range groups {
			found, err := group.find(env, subject, from)
			if found.IsTrue() || err != nil {
				return found, err
			}
			if found.IsNull() {
				result = found
			}
		}
		return result, nil
	})), nil
}

func (b *Builder) groupByDomain(args []*Expr) (groups []*candidates, err error) {
	var domain value.Domain
	for i, item := range args[1:] {
		if last := args[i]; i == 0 || !comparesAlike(item, last) {
			if domain, err = b.domainOf(" IN ", args[0], item); err != nil {
				return nil, b.errCollations(" IN ", args)
			}
		}
		at := slices.IndexFunc(groups, func(group *candidates) bool { return group.domain == domain })
		if at < 0 {
			group := &candidates{domain: domain}
			_, group.subject = inDomain(args[0].Type, domain)
			group.sorted = Once(b, group.sort)
			at, groups = len(groups), append(groups, group)
		}
		if group := groups[at]; item.IsSteady() {
			group.steady = append(group.steady, item)
		} else {
			group.varying = append(group.varying, b.InDomain(item, domain))
		}
	}
	return groups, nil
}

// comparesAlike reports whether two expressions meet any third in the same domain.
func comparesAlike(x, y *Expr) bool {
	t := x.Type
	t.Length = y.Type.Length
	return t == y.Type && x.Strength == y.Strength && x.isGivenValue() == y.isGivenValue()
}

func (c *candidates) sort(env *Env) ([]value.Value, error) {
	values := make([]value.Value, len(c.steady))
	var convert conversion
	for i, item := range c.steady {
		if i == 0 || !comparesAlike(item, c.steady[i-1]) {
			_, convert = inDomain(item.Type, c.domain)
		}
		v, err := item.Eval(env)
		if err == nil && convert != nil && !v.IsNull() {
			v, err = convert(env, v, item.Type)
		}
		if err != nil {
			return nil, err
		}
		values[i] = v
	}
	slices.SortFunc(values, c.domain.Compare)
	return values, nil
}

func (c *candidates) find(env *Env, subject value.Value, from value.Type) (value.Value, error) {
	values, err := c.sorted(env)
	if err == nil && c.subject != nil {
		subject, err = c.subject(env, subject, from)
	}
	if err != nil {
		return value.Value{}, err
	}
	for low, high := 0, len(values); low < high; {
		switch middle := (low + high) / 2; c.domain.Compare(values[middle], subject) {
		case 0:
			return value.Bool(true), nil
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	sawNull := len(values) > 0 && values[0].IsNull()
	for _, item := range c.varying {
		v, err := item.Eval(env)
		if err != nil || c.domain.Compare(v, subject) == 0 {
			return value.Bool(err == nil), err
		}
		sawNull = sawNull || v.IsNull()
	}
	if sawNull {
		return value.Value{}, nil
	}
	return value.Bool(false), nil
}
