package accounts

import (
	"slices"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// Role says what someone may do. Each includes the ones before it.
type Role string

// The roles.
const (
	Viewer   Role = "viewer"
	Operator Role = "operator"
	Editor   Role = "editor"
	Admin    Role = "admin"
)

// Roles lists the roles from least to most.
func Roles() []Role { return []Role{Viewer, Operator, Editor, Admin} }

// Actor is who asks for a command. The zero Actor may do nothing.
type Actor struct {
	// UserID is zero for the admin token and the command line.
	UserID models.ID
	// Name is how History names the actor: for a user, the e-mail address.
	Name string
	Role Role
}

// Can reports whether the actor has the role or a higher one.
func (a Actor) Can(role Role) bool {
	return slices.Index(Roles(), a.Role) >= max(0, slices.Index(Roles(), role))
}

// Require refuses an actor who lacks the role that doing something needs.
func (a Actor) Require(role Role, doing string) error {
	if !a.Can(role) {
		return fault.Errorf(fault.Forbidden, "%s needs the %s role", doing, role)
	}
	return nil
}
