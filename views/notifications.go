package views

func (Flash) notificationText() string { return "" }
