#include "Turret.h"

#include "Net/Core/PushModel/PushModel.h"
#include "Net/UnrealNetwork.h"

ATurret::ATurret()
{
	bReplicates = true;
	NetUpdateFrequency = 10.f;
}

void ATurret::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);

	FDoRepLifetimeParams Params;
	Params.bIsPushBased = true;
	DOREPLIFETIME_WITH_PARAMS_FAST(ATurret, Ammo, Params);
	DOREPLIFETIME_WITH_PARAMS_FAST(ATurret, bJammed, Params);
}

void ATurret::Fire()
{
	--Ammo;
	if (bJammed)
	{
		return;
	}
	MulticastMuzzleFlash();
	MARK_PROPERTY_DIRTY_FROM_NAME(ATurret, Ammo, this);
}

void ATurret::Reload(int32 Rounds)
{
	Ammo += Rounds;
	bJammed = false;
	MARK_PROPERTY_DIRTY_FROM_NAME(ATurret, Ammo, this);
	MARK_PROPERTY_DIRTY_FROM_NAME(ATurret, bJammed, this);
}

void ATurret::MulticastMuzzleFlash_Implementation()
{
	ShowMuzzleFlash();
}
