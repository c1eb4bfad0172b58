package web

func (s *site) notificationRoutes() {}
