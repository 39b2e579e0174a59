package rig

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// senderOf returns the process at the other end of a connection, or nil if that end
// has been closed. Toolroom's requests do not say who sends them, but the kernel knows.
func (r *rig) senderOf(conn net.Conn) *process {
	inode, err := socketInode(conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr))
	if err != nil {
		r.fail("look up a socket: %v", err)
	}
	socket := fmt.Sprintf("socket:[%d]", inode)
	for _, p := range r.liveServers() {
		dir := fmt.Sprintf("/proc/%d/fd/", p.cmd.Process.Pid)
		files, _ := os.ReadDir(dir) // none, if it has just died
		for _, file := range files {
			if link, _ := os.Readlink(dir + file.Name()); link == socket {
				return p
			}
		}
	}
	return nil
}

// socketInode asks for one socket as sock_diag(7) describes, and returns 0 if it is
// closed. Reading all of /proc/net/tcp would take more time than the rest of the rig.
func socketInode(from, to *net.TCPAddr) (uint32, error) {
	var query struct { // inet_diag_req_v2
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [6]byte
		FromPort, ToPort [2]byte
		FromHost, ToHost [16]byte
		_                uint32
		Cookie           int64
	}
	query.Header = unix.NlMsghdr{Len: uint32(binary.Size(query)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	query.Family, query.Protocol, query.Cookie = unix.AF_INET, unix.IPPROTO_TCP, -1
	binary.BigEndian.PutUint16(query.FromPort[:], uint16(from.Port))
	binary.BigEndian.PutUint16(query.ToPort[:], uint16(to.Port))
	copy(query.FromHost[:], from.IP.To4())
	copy(query.ToHost[:], to.IP.To4())

	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return 0, err
	}
	kernel := os.NewFile(uintptr(fd), "netlink")
	defer kernel.Close()
	if err := binary.Write(kernel, binary.NativeEndian, query); err != nil {
		return 0, err
	}
	var reply struct { // inet_diag_msg; an error, which repeats the query, is longer
		Header unix.NlMsghdr
		_      [68]byte
		Inode  uint32
	}
	if err := binary.Read(kernel, binary.NativeEndian, &reply); err != nil || reply.Header.Type == unix.NLMSG_ERROR {
		return 0, err
	}
	return reply.Inode, nil
}
