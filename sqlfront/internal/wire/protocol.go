package wire

import (
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	// maxLoginPacket bounds what a client may send before it has logged in.
	maxLoginPacket = 64 << 10
	// maxFragment is the most that one packet header can announce.
	maxFragment = mysql.MaxPacketSize
	headerSize  = 4
)

// What vitess has no constant for.
const (
	comStatistics = 0x09
	comKill       = 0x0c
	comChangeUser = 0x11

	capabilityZlib                 = 1 << 5
	capabilityPreparedMultiResults = 1 << 18
	capabilityZstd                 = 1 << 26
)

const serverCapabilities = mysql.CapabilityClientLongPassword | mysql.CapabilityClientFoundRows |
	mysql.CapabilityClientLongFlag | mysql.CapabilityClientConnectWithDB | mysql.CapabilityClientLocalFiles |
	mysql.CapabilityClientProtocol41 | mysql.CapabilityClientTransactions | mysql.CapabilityClientSecureConnection |
	mysql.CapabilityClientMultiStatements | mysql.CapabilityClientMultiResults | capabilityPreparedMultiResults |
	mysql.CapabilityClientPluginAuth | mysql.CapabilityClientConnAttr | mysql.CapabilityClientPluginAuthLenencClientData |
	mysql.CapabilityClientDeprecateEOF | capabilityZlib | capabilityZstd

var (
	errBadHandshake   = sqlerr.New(1043, "Bad handshake")
	errUnknownCommand = sqlerr.New(1047, "Unknown command")
	errPacketTooLarge = sqlerr.New(sqlerr.PacketTooLarge, "Got a packet bigger than 'max_allowed_packet' bytes")
	errOutOfOrder     = sqlerr.New(1156, "Got packets out of order")
	errUncompress     = sqlerr.New(1157, "Couldn't uncompress communication packet")
	errUploadBroken   = sqlerr.New(1158, "Got an error reading communication packets")
	errUploadedTwice  = sqlerr.New(sqlerr.TableChanged, "The client has sent its file and cannot send another; retry the statement")
	errOldClient      = sqlerr.New(1251, "Client does not support authentication protocol requested by server; consider upgrading MySQL client")
	errTooManyParams  = sqlerr.New(1390, "Prepared statement contains too many placeholders")
	errMalformed      = sqlerr.New(1835, "Malformed communication packet.")
	errNeedsTLS       = sqlerr.New(3159, "Connections using insecure transport are prohibited while --tls=required.")
	errIdle           = sqlerr.New(4031, "The client was disconnected by the server because of inactivity. See wait_timeout for configuring this behavior.")
)
