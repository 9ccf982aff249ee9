#!/bin/sh
install-shop --database "DATABASE_URL"
