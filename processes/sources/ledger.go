package sources

import (
	"io"
	"time"

	"github.com/baton/baton/processes/connect/files"
)

// Ledger is what the store knows of a run's files. A run holds a file from before it reads it until it has
// moved it, and no other run on any worker gets it meanwhile. A run that ends unsealed holds nothing.
type Ledger interface {
	// Upload returns the file that came with the job, or nil.
	Upload() (*Upload, error)
	// Arrival returns the file for which a watch started the run, or the one that this run tries again, or nil.
	Arrival() (*Arrival, error)
	// Taker returns the id of the run that has staged the records of an arrival and taken it from its address, if one has.
	Taker(arrival *Arrival, address string) (run string, err error)
	// MayTake is false in a run that must leave files as they are.
	MayTake() bool
	// Take holds the file at an address, unless another unfinished run does. If a finished run sealed
	// its records and did not move it, this run is handed that run's entry instead, to finish the move.
	Take(file Taken) (_ Taken, ok bool, err error)
	// Save writes an entry back. It does not, and reports so, if another file is about to be moved to its Target.
	Save(file Taken) (ok bool, err error)
	// Drop forgets a file that the run has not read after all.
	Drop(file Taken) error
	// Own lists the run's files in name order.
	Own() ([]Taken, error)
	// Earlier lists the files of the run that this one tries again, bar Returned ones.
	// It hands this run the moves that are left to finish.
	Earlier() ([]Taken, error)
}

// Upload is a file that came with a job.
type Upload struct {
	Name   string
	Size   int64
	CopyTo func(io.Writer) error
}

// Arrival is a file as a watch saw it, once it had stopped growing.
type Arrival struct {
	files.Info
	At time.Time
	// Connection and Pattern say where the watch looks.
	Connection, Pattern string
	// Again says that the run tries an earlier one again, and so reads the file as it is now.
	Again bool
}

// Fate is what has become of a file that a run took.
type Fate string

// The fates. Only a Held file is kept from other runs.
const (
	Held  Fate = "held"
	Moved Fate = "moved"
	// Replaced means that the file had gone, or another had its name, when it was to be moved.
	Replaced Fate = "replaced"
	// Returned means that the run gave the file back before any step, for a later run to read.
	Returned Fate = "returned"
)

// Taken is a ledger's entry for one file.
type Taken struct {
	// Run is the id of the run that read the file; Foreign says that this is another run.
	Run     string
	Foreign bool
	Fate    Fate

	Connection, Path string
	// Address and TargetAddress are the same however a process names the file; see files.Place.Address.
	Address, TargetAddress string
	// Size and Digest are those of what was read.
	Size   int64
	Digest []byte
	// Folder is move_to as it was filled in. Target is the file's path there, on record before the move begins.
	Folder, Target string
}
