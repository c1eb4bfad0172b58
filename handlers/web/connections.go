package web

import (
	"github.com/baton/baton/processes/catalog"
	"github.com/baton/baton/views"
)

const connectionsPath = "/connections"

func showConnections(v *visit) error { return v.listConnections(nil) }

func testConnection(v *visit) error {
	trial, err := v.Catalog.TestConnection(v.ctx, v.frame.Actor, v.gin.Param("name"))
	if err != nil {
		return err
	}
	return v.listConnections(&trial)
}

func (v *visit) listConnections(trial *catalog.Trial) error {
	connections, err := v.Catalog.Connections(v.ctx, v.frame.Actor, v.paging("cursor"))
	if err != nil {
		return err
	}
	list := *v.frame.URL
	list.Path = connectionsPath // for the pager, after a test too
	v.frame.URL = &list
	page := views.Connections{Frame: v.frame, Connections: connections.Items, Next: connections.Next, Trial: trial}
	if page.Missing, err = v.Catalog.MissingConnections(v.ctx, v.frame.Actor); err != nil {
		return err
	}
	if page.Titles, err = v.titles(); err != nil {
		return err
	}
	return v.show(page)
}

func confirmDeleteConnection(v *visit) error {
	shown, err := v.Catalog.Connection(v.ctx, v.frame.Actor, v.gin.Param("name"))
	if err != nil {
		return err
	}
	return v.show(views.DeleteConnection{Frame: v.frame, Shown: shown})
}

func deleteConnection(v *visit) error {
	if err := v.Catalog.DeleteConnection(v.ctx, v.frame.Actor, v.gin.Param("name")); err != nil {
		return err
	}
	return v.redirect(connectionsPath, views.ConnectionDeleted)
}
