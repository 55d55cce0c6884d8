package builtin

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	const zeros = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	define(
		function{name: "inet_aton", params: params{ownText}, result: unsigned, eval: inetAton},
		function{name: "inet_ntoa", params: params{integer}, result: characters(31), eval: inetNtoa},
		function{name: "inet6_aton", params: params{ownText}, result: fixed(value.BytesType(16)), eval: inet6Aton},
		function{name: "inet6_ntoa", params: params{ownText}, result: characters(39), eval: inet6Ntoa},
		function{name: "is_ipv4", params: params{ownText}, result: boolean, nulls: onlyForNull, eval: isAddress(netip.Addr.Is4)},
		function{name: "is_ipv6", params: params{ownText}, result: boolean, nulls: onlyForNull, eval: isAddress(netip.Addr.Is6)},
		function{name: "is_ipv4_compat", params: params{ownText}, result: boolean, nulls: onlyForNull, eval: embedsIPv4(zeros + "\x00\x00")},
		function{name: "is_ipv4_mapped", params: params{ownText}, result: boolean, nulls: onlyForNull, eval: embedsIPv4(zeros + "\xff\xff")},
	)
}

// parseOctets reads up to four numbers with dots between them.
func parseOctets(s string) (octets []byte, ok bool) {
	for part := range strings.SplitSeq(s, ".") {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil || len(octets) == 4 {
			return nil, false
		}
		octets = append(octets, byte(n))
	}
	return octets, true
}

// parseAddress differs from netip's in that it takes leading zeros, and no zone.
func parseAddress(s string) (netip.Addr, bool) {
	if octets, ok := parseOctets(s); ok {
		return netip.AddrFromSlice(octets)
	}
	address, err := netip.ParseAddr(s)
	return address, err == nil && address.Zone() == ""
}

// inetAton also takes short forms, whose last number is the last octet.
func inetAton(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	octets, ok := parseOctets(v[0].Str())
	if !ok {
		return c.warnWrongValue(env, "string", env.Describe(c.written[0]))
	}
	var address [4]byte
	last := len(octets) - 1
	copy(address[:], octets[:last])
	address[3] = octets[last]
	return value.Uint(uint64(binary.BigEndian.Uint32(address[:]))), nil
}

func inetNtoa(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].Uint()>>32 != 0 {
		return c.warnWrongValue(env, "integer", env.Describe(c.written[0]))
	}
	var address [4]byte
	binary.BigEndian.PutUint32(address[:], uint32(v[0].Uint()))
	return value.String(netip.AddrFrom4(address).String()), nil
}

func inet6Aton(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	address, ok := parseAddress(v[0].Str())
	if !ok {
		return c.warnWrongValue(env, "string", env.Describe(c.written[0]))
	}
	return value.Bytes(address.AsSlice()), nil
}

func inet6Ntoa(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	packed := v[0].Bytes()
	address, ok := netip.AddrFromSlice(packed)
	if !ok || !c.args[0].Type.IsBinary() {
		return c.warnWrongValue(env, "string", env.Describe(c.written[0]))
	}
	if significant := len(strings.TrimLeft(v[0].Str(), "\x00")); address.Is6() && significant > 2 && significant <= 4 {
		return value.String("::" + netip.AddrFrom4([4]byte(packed[12:])).String()), nil
	}
	s := address.String()
	if before, after, hasZero := strings.Cut(":"+s+":", ":0:"); hasZero && !strings.Contains(s, "::") {
		// Unlike RFC 5952, MySQL leaves out a single group of zeros too.
		s = strings.TrimPrefix(before, ":") + "::" + strings.TrimSuffix(after, ":")
	}
	return value.String(s), nil
}

func isAddress(of func(netip.Addr) bool) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		address, ok := parseAddress(v[0].Str())
		return value.Bool(ok && of(address)), nil
	}
}

func embedsIPv4(prefix string) body {
	return func(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		rest, found := strings.CutPrefix(v[0].Str(), prefix)
		// :: and ::1 are addresses of IPv6's own.
		own := value.BigEndian(v[0].Str()) <= 1
		return value.Bool(found && len(rest) == 4 && !own && c.args[0].Type.IsBinary()), nil
	}
}
